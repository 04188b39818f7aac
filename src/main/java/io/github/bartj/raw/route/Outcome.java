package io.github.bartj.raw.route;

import java.util.Set;

/**
 * How one plane or frame was solved.
 *
 * @param model the position of the best model in its list
 * @param stored whether that model's maps were kept for the next frame
 * @param remarks what the summary should say beyond the route's own lines
 */
record Outcome(int model, boolean stored, Residual residual, Set<String> remarks) {}
