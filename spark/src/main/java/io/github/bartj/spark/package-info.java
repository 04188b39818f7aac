/** Reconstructs folders of scans on Apache Spark. */
package io.github.bartj.spark;
