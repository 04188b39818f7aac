module example {
  requires io.github.bartj;
}
