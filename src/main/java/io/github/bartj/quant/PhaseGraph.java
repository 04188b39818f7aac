package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Cell;
import io.github.bartj.quant.lanes.Dual;
import io.github.bartj.quant.lanes.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * An extended phase graph whose pulses all turn about one axis, so that its states are real. Each
 * order has a dephasing, a rephasing and a longitudinal state, and the lowest comes first.
 */
final class PhaseGraph {
  /** A state below this in every voxel starts no new order. */
  private static final float NEGLIGIBLE = 1e-7f;

  record Order(Dual dephasing, Dual rephasing, Dual longitudinal) {}

  private final List<Cell> dephasing = new ArrayList<>();
  private final List<Cell> rephasing = new ArrayList<>();
  private final List<Cell> longitudinal = new ArrayList<>();
  private final Dual zero;

  /** Cells that have left the graph, and whose rows serve again. */
  private final List<Cell> spare = new ArrayList<>();

  PhaseGraph(Dual transverse, Dual along) {
    zero = transverse.zero();
    dephasing.add(cell(transverse));
    rephasing.add(cell(zero));
    longitudinal.add(cell(along));
  }

  /** The lowest order as a pulse would leave it, where the turn is exp(i angle). */
  Order afterPulse(Dual turn) {
    return afterPulse(0, turn.real(), turn.imaginary());
  }

  /** Applies a pulse, and then the factors of relaxation. */
  void pulseAndRelax(Dual turn, Dual e1, Dual e2) {
    Dual cosine = turn.real();
    Dual sine = turn.imaginary();
    Rows rows = zero.rows();
    int mark = rows.mark();
    for (int k = 0; k < dephasing.size(); k++) {
      Order order = afterPulse(k, cosine, sine);
      dephasing.get(k).set(order.dephasing.times(e2));
      rephasing.get(k).set(order.rephasing.times(e2));
      longitudinal.get(k).set(order.longitudinal.times(e1));
      rows.release(mark);
    }
  }

  void recover(Dual amount) {
    longitudinal.getFirst().set(longitudinal.getFirst().get().plus(amount));
  }

  /** The rephasing state of an order, which may lie beyond the graph. */
  Dual rephasing(int order) {
    return order < rephasing.size() ? rephasing.get(order).get() : zero;
  }

  /**
   * Moves each transverse state on by one order.
   *
   * @param entering the new lowest dephasing state
   * @param orders how many can still reach an echo
   */
  void shift(Dual entering, int orders) {
    dephasing.addFirst(cell(entering));
    spare.add(rephasing.removeFirst());
    rephasing.add(cell(zero));
    if (Rows.largestMagnitude(dephasing.getLast().get().value().real()) > NEGLIGIBLE) {
      rephasing.add(cell(zero));
      longitudinal.add(cell(zero));
    }
    int kept = Math.min(longitudinal.size(), Math.max(orders, 1));
    for (List<Cell> states : List.of(dephasing, rephasing, longitudinal)) {
      while (states.size() > kept) {
        spare.add(states.removeLast());
      }
    }
  }

  /** A pulse turns the mean of the two transverse states, and keeps their difference. */
  private Order afterPulse(int k, Dual cosine, Dual sine) {
    Dual up = dephasing.get(k).get();
    Dual down = rephasing.get(k).get();
    Dual along = longitudinal.get(k).get();
    Dual mean = up.plus(down).times(0.5);
    Dual change = mean.times(cosine).plus(along.times(sine)).minus(mean);
    return new Order(
        up.plus(change), down.plus(change), along.times(cosine).minus(mean.times(sine)));
  }

  private Cell cell(Dual value) {
    return (spare.isEmpty() ? new Cell(zero) : spare.removeLast()).set(value);
  }
}
