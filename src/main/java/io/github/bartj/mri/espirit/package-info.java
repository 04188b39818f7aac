/** The parts of ESPIRiT. Not exported. */
@NullMarked
package io.github.bartj.mri.espirit;

import org.jspecify.annotations.NullMarked;
