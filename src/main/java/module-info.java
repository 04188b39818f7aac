/** BART, the MRI reconstruction toolbox, inside the JVM. */
module io.github.bartj {
  requires static transitive org.jspecify;
  requires static jdk.incubator.vector;
}
