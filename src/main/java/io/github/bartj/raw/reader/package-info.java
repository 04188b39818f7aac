/** One reader for each raw format. A reader says what was measured. */
@NullMarked
package io.github.bartj.raw.reader;

import org.jspecify.annotations.NullMarked;
