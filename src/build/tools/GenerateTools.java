import io.github.bartj.bart.Bart;
import io.github.bartj.internal.CommandDescription;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Writes a builder for each command that embedded BART lists: GenerateTools NAMES FOLDER. */
final class GenerateTools {
  private GenerateTools() {}

  public static void main(String[] arguments) throws IOException {
    Names names = new Names(Path.of(arguments[0]));
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    StringWriter usage = new StringWriter();
    Bart.main(List.of(), usage, Writer.nullWriter());

    Source tools = new Source();
    tools.add("There are only static methods.", "private Tools()");
    StringBuilder omitted = new StringBuilder();
    for (String name : CommandDescription.commandsIn(usage.toString())) {
      Optional<String> reason = names.reasonAgainst(name);
      if (reason.isPresent()) {
        omitted.append("\n  <li>{@code %s}: %s".formatted(name, Source.escape(reason.get())));
        continue;
      }
      try (Bart.Result described = Bart.run(List.of(name, "--interface"))) {
        new ToolWriter(CommandDescription.parse(described.text()), names).write(folder, tools);
      }
    }
    if (!names.unused().isEmpty()) {
      throw new IllegalStateException("BART has no match for these names: " + names.unused());
    }
    String javadoc =
        """
        A typed builder for each of BART's commands. Required arguments are parameters, arrays
        first, and options are methods; see {@link Tool}.

        {@snippet :
        ComplexArray kspace = Tools.phantom().size(256).coils(8).kspace().run();
        ComplexArray images = Tools.fft(kspace, Axis.READ, Axis.PHASE1).inverse().run();
        }

        <p>These commands have no builder:

        <ul>%s
        </ul>\
        """;
    tools.write(folder, "Tools", javadoc.formatted(omitted), "public final class Tools");
  }
}
