package io.github.bartj.docs;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;

/** What {@code bartj shell} gives a reader who pastes a page's blocks, inside this JVM. */
final class JavaSession implements AutoCloseable {
  private final JShell shell = JShell.builder().executionEngine("local").build();

  JavaSession(List<String> packages) {
    evaluate("import module java.base;");
    packages.forEach(name -> evaluate("import " + name + ".*;"));
  }

  void run(String block) {
    for (String rest = block; !rest.isBlank(); ) {
      CompletionInfo first = shell.sourceCodeAnalysis().analyzeCompletion(rest);
      switch (first.completeness()) {
        case EMPTY -> rest = "";
        case COMPLETE, COMPLETE_WITH_SEMI -> {
          evaluate(first.source());
          rest = first.remaining();
        }
        default -> {
          evaluate(rest);
          throw new AssertionError("this is not whole: " + rest);
        }
      }
    }
  }

  void compile(String block) {
    block.lines().filter(line -> line.startsWith("import ")).forEach(this::evaluate);
    evaluate("if (false) {\n" + block.replaceAll("(?m)^import .*", "") + "}");
  }

  private void evaluate(String source) {
    SnippetEvent event = shell.eval(source).getFirst();
    if (event.status() != Status.VALID) {
      String messages =
          shell
              .diagnostics(event.snippet())
              .map(diagnostic -> diagnostic.getMessage(Locale.ROOT))
              .collect(Collectors.joining("\n"));
      throw new AssertionError(source.strip() + "\nis " + event.status() + ": " + messages);
    }
    if (event.exception() instanceof EvalException thrown) {
      throw new AssertionError(
          source.strip()
              + "\nthrew "
              + thrown.getExceptionClassName()
              + ": "
              + thrown.getMessage());
    } else if (event.exception() != null) {
      throw new AssertionError(source.strip() + "\nthrew " + event.exception());
    }
    if (event.snippet() instanceof MethodSnippet method && method.name().equals("main")) {
      evaluate(method.parameterTypes().isEmpty() ? "main();" : "main(new String[0]);");
    }
  }

  @Override
  public void close() {
    shell.close();
  }
}
