/** The options of {@code recon}, for one image and for a folder. */
@NullMarked
package io.github.bartj.cli.recon;

import org.jspecify.annotations.NullMarked;
