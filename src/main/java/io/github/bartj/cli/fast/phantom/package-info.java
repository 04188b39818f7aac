/** The images and the k-space of phantoms that consist of ellipses or ellipsoids. */
@NullMarked
package io.github.bartj.cli.fast.phantom;

import org.jspecify.annotations.NullMarked;
