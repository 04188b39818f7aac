package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Unsettled;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The routes of one slice. A frame takes the first that is asked for, or that suits it. */
final class Routes {
  private static final List<Function<Slice, Route<?>>> ALL =
      List.of(
          InverseFftRoute::new,
          GridSenseRoute::new,
          GrappaRoute::new,
          GriddingRoute::new,
          InverseNufftRoute::new,
          TrajectorySenseRoute::new);

  private final List<Route<?>> routes;
  private final String method;

  Routes(Slice slice) {
    routes = ALL.stream().<Route<?>>map(route -> route.apply(slice)).toList();
    method = slice.choices.method;
  }

  void reconstruct(Frame frame, ComplexArray image, Span span) throws IOException {
    for (Route<?> route : routes) {
      if (offer(route, frame, image, span)) {
        return;
      }
    }
    throw new Unsettled("the method " + method + " does not take " + frame.describe(), "method");
  }

  private <F extends Frame> boolean offer(
      Route<F> route, Frame frame, ComplexArray image, Span span) throws IOException {
    if (!route.frames().isInstance(frame)) {
      return false;
    }
    F own = route.frames().cast(frame);
    boolean takes = method.equals(Choices.AUTO) ? route.suits(own) : method.equals(route.method());
    if (takes) {
      route.reconstruct(own, image, span);
    }
    return takes;
  }
}
