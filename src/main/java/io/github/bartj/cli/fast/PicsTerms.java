package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.fast.BartOptions.Option;
import io.github.bartj.linop.WaveletFamily;
import io.github.bartj.prior.BartPrior;
import io.github.bartj.prior.GeneralisedVariation;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.Algorithm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The regularisation terms of a {@code pics} command line, and the solver that BART gives them. */
final class PicsTerms {
  static final String NETWORK = "ONNX:";

  /** The file may stand in braces, as in BART's term for TensorFlow. */
  private static final Pattern NETWORK_FIELDS =
      Pattern.compile("(?:\\{(.+)}|(.+?))(?::([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?))?");

  /** The terms with a transform. BART gives F and P to FISTA, which ignores it. */
  private static final Set<String> FOR_ADMM = Set.of("T", "G", "C", "V", "R1", "R2", "F", "P");

  private final BartOptions options;
  private final Shape image;
  private final List<String> kinds = new ArrayList<>();
  private final List<Prior> priors = new ArrayList<>();

  /** The image's shape leaves out the sets of maps. */
  PicsTerms(BartOptions options, Shape image) throws NotCovered, IOException {
    this.options = options;
    this.image = image;
    for (String term : spelledOut(options)) {
      String[] fields = term.split(":", -1);
      kinds.add(fields[0]);
      priors.add(term.startsWith(NETWORK) ? network(term) : prior(term, fields));
    }
    if (kinds.indexOf("L") != kinds.lastIndexOf("L") && !options.has("n")) {
      throw new NotCovered("BART's low-rank terms share one sequence of shifts");
    }
  }

  Prior[] priors() {
    return priors.toArray(Prior[]::new);
  }

  Algorithm algorithm() throws NotCovered {
    Algorithm algorithm = Algorithm.CONJUGATE_GRADIENT;
    for (int i = 0; i < kinds.size(); i++) {
      if (!kinds.get(i).equals("Q")) {
        algorithm = i > 0 || FOR_ADMM.contains(kinds.get(i)) ? Algorithm.ADMM : Algorithm.FISTA;
      }
    }
    int choices = 0;
    for (Option option : options.given()) {
      switch (option.name()) {
        case "I" -> algorithm = Algorithm.IST;
        case "fista" -> algorithm = Algorithm.FISTA;
        case "m" -> algorithm = Algorithm.ADMM;
        case "a" -> algorithm = Algorithm.PRIMAL_DUAL;
        default -> choices--;
      }
      choices++;
    }
    boolean splits = algorithm == Algorithm.ADMM || algorithm == Algorithm.PRIMAL_DUAL;
    if (choices > 1 || (!splits && kinds.size() > 1)) {
      throw new NotCovered("this choice of solver and terms is not covered");
    }
    return algorithm;
  }

  /** As in BART, {@code -l} takes the {@code -r} before it, and else one after the last -l. */
  private static List<String> spelledOut(BartOptions options) throws NotCovered {
    List<String> terms = new ArrayList<>();
    List<Integer> unweighted = new ArrayList<>();
    String pending = "";
    for (Option option : options.given()) {
      if (option.name().equals("r")) {
        weight(option.value());
        pending = option.value();
      } else if (option.name().equals("R")) {
        terms.add(option.value());
      } else if (option.name().equals("l")) {
        if (!option.value().matches("[12]")) {
          throw new NotCovered("the Java engine does not have the term -l" + option.value());
        }
        if (pending.isEmpty()) {
          unweighted.add(terms.size());
        }
        terms.add((option.value().equals("1") ? "W:7:0:" : "Q:") + pending);
        pending = "";
      }
    }
    for (int term : unweighted) {
      terms.set(term, terms.get(term) + (pending.isEmpty() ? "0" : pending));
    }
    if (terms.isEmpty() && !pending.isEmpty() && weight(pending) > 0) {
      terms.add("Q:" + pending);
    }
    return terms;
  }

  private Prior prior(String term, String[] fields) throws NotCovered {
    return switch (fields[0] + "/" + fields.length) {
      case "S/1" -> Priors.nonNegative();
      case "Q/2" -> Priors.l2(weight(fields[1]));
      case "I/3" -> Priors.l1(weight(fields[2])).jointly(axes(fields[1]));
      case "W/4" -> wavelet(axes(fields[1]), axes(fields[2]), weight(fields[3]));
      case "L/4" -> lowRank(axes(fields[1]), axes(fields[2]), weight(fields[3]));
      case "T/4" ->
          options.has("tvscales")
              ? bound(term)
              : Priors.totalVariation(weight(fields[3]))
                  .along(axes(fields[1]))
                  .jointly(axes(fields[2]));
      case "G/4" -> generalised(axes(fields[1]), axes(fields[2]), weight(fields[3]));
      default -> bound(term);
    };
  }

  private static Prior network(String term) throws IOException {
    Matcher fields = NETWORK_FIELDS.matcher(term.substring(NETWORK.length()));
    if (!fields.matches()) {
      throw new IllegalArgumentException(
          "write -R ONNX:FILE or -R ONNX:FILE:STRENGTH, not -R " + term);
    }
    return Priors.onnx(Path.of(fields.group(fields.group(1) == null ? 2 : 1)))
        .strength(fields.group(3) == null ? 1 : Double.parseDouble(fields.group(3)));
  }

  private Prior wavelet(Axis[] axes, Axis[] joint, float lambda) throws NotCovered {
    WaveletFamily family =
        switch (options.value("wavelet").orElse("dau2")) {
          case "haar" -> WaveletFamily.HAAR;
          case "dau2" -> WaveletFamily.DAUBECHIES_2;
          case "cdf44" -> WaveletFamily.CDF_44;
          default -> throw new NotCovered("unknown wavelet");
        };
    return Priors.wavelet(lambda)
        .along(axes)
        .jointly(joint)
        .family(family)
        .cycleSpinning(!options.has("n"));
  }

  /** BART takes a block's first elements for a column, which is right only for its first axes. */
  private Prior lowRank(Axis[] rowAxes, Axis[] blockAxes, float lambda) throws NotCovered {
    int present = Axis.mask(image.axes());
    int rows = Axis.mask(rowAxes) & present;
    int cut = Axis.mask(blockAxes) & present;
    int columns = present & ~rows;
    int size = options.integer("b", 8);
    boolean rowsFirst = columns == 0 || rows < Integer.lowestOneBit(columns);
    if (!rowsFirst || (cut != rows && cut != 0) || size < 1 || image.size(Axis.LEVEL) > 1) {
      throw new NotCovered("the Java engine takes low-rank blocks along the leading axes only");
    }
    return Priors.locallyLowRank(lambda)
        .along(rowAxes)
        .blockSize(cut == 0 ? Integer.MAX_VALUE : size)
        .screenedAsInBart()
        .cycleSpinning(!options.has("n"));
  }

  private Prior generalised(Axis[] axes, Axis[] joint, float lambda) throws NotCovered {
    double[] alpha = pair("alpha");
    double[] scales = reals("tvscales");
    if (axes.length == 0
        || (scales.length > 0
            && (scales.length != axes.length || scales[scales.length - 1] == 0))) {
      throw new NotCovered("the axes and scales of -R G do not go together");
    }
    GeneralisedVariation prior =
        Priors.generalisedVariation(lambda, axes).jointly(joint).scales(scales);
    return alpha.length == 0 ? prior : prior.alpha(alpha[0], alpha[1]);
  }

  private Prior bound(String term) throws NotCovered {
    try {
      BartPrior prior =
          Priors.bart(term).scales(reals("tvscales")).secondScales(reals("tvscales2"));
      double[] alpha = pair("alpha");
      double[] gamma = pair("gamma");
      prior = alpha.length == 0 ? prior : prior.alpha(alpha[0], alpha[1]);
      return gamma.length == 0 ? prior : prior.gamma(gamma[0], gamma[1]);
    } catch (IllegalArgumentException e) {
      throw new NotCovered("the Java engine does not have the term -R " + term);
    }
  }

  /** Two numbers, or none if the option is absent. */
  private double[] pair(String option) throws NotCovered {
    double[] values = reals(option);
    if (values.length != 0 && values.length != 2) {
      throw new NotCovered("--" + option + " takes two numbers");
    }
    return values;
  }

  private double[] reals(String option) throws NotCovered {
    String[] fields = options.value(option).map(list -> list.split(":", -1)).orElse(new String[0]);
    double[] values = new double[fields.length];
    for (int i = 0; i < fields.length; i++) {
      values[i] = weight(fields[i]);
    }
    return values;
  }

  private static float weight(String text) throws NotCovered {
    float weight = BartOptions.parseReal(text);
    if (!(weight >= 0 && Float.isFinite(weight))) {
      throw new NotCovered("the weight " + text + " is negative or infinite");
    }
    return weight;
  }

  private static Axis[] axes(String mask) throws NotCovered {
    int bits = BartOptions.parseInteger(mask);
    if (bits >>> Axis.values().length != 0) {
      throw new NotCovered("the bit mask " + mask + " names an axis beyond 15");
    }
    return Axis.fromMask(bits);
  }
}
