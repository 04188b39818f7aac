package io.github.bartj.cli.fast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.cli.fast.BartOptions.Option;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BartOptionsTest {
  private static BartOptions parse(String line) throws NotCovered {
    return BartOptions.parse(List.of(line.split(" ")), "S", "e", "i=", "r=", "R=", "u|rho=", "ist");
  }

  @Test
  void readsClustersAndAttachedValuesInOrder() throws NotCovered {
    assertThat(parse("-Sei50 -R W:7:0:.001 --ist -RT:3:0:1").given())
        .containsExactly(
            new Option("S", ""),
            new Option("e", ""),
            new Option("i", "50"),
            new Option("R", "W:7:0:.001"),
            new Option("ist", ""),
            new Option("R", "T:3:0:1"));
  }

  @Test
  void knowsAliasesAndLetsTheLastValueWin() throws NotCovered {
    BartOptions options = parse("-u1 --rho 2 --rho=.5e1 -i -3");
    assertThat(options.values("u")).containsExactly("1", "2", ".5e1");
    assertThat(options.real("u", 0)).isEqualTo(5);
    assertThat(options.integer("i", 30)).isEqualTo(-3);
    assertThat(options.real("r", 7)).isEqualTo(7);
    assertThat(options.has("S")).isFalse();
  }

  @Test
  void takesOptionsAfterOperandsUntilTwoHyphens() throws NotCovered {
    BartOptions options = parse("a -S - -- -e");
    assertThat(options.operands(3, 3)).containsExactly("a", "-", "-e");
    assertThat(options.given()).containsExactly(new Option("S", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "-SW a, -W", "--rh 1 a, --rh", "--S a, --S", "a -i, lacks", "--ist=1 a, switch",
    "-r1f a, 1f", "'-r0,5 a', decimal", "-i1.5 a, 1.5", "-ix -i1 a, whole", "a b, 2 operands"
  })
  void leavesTheRestToBart(String line, String reason) {
    assertThatThrownBy(
            () -> {
              BartOptions options = parse(line);
              options.real("r", 0);
              options.integer("i", 0);
              options.operands(1, 1);
            })
        .isInstanceOf(NotCovered.class)
        .hasMessageContaining(reason);
  }
}
