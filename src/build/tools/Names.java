import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The table in names.txt. Each entry is taken once, so that those left over are mistakes. */
final class Names {
  /** A method's or parameter's name, and its type where that is not BART's. */
  record Entry(String name, String type) {}

  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<String, String> reasons = new HashMap<>();

  Names(Path table) throws IOException {
    for (String line : Files.readString(table).replaceAll("\n +", " ").lines().toList()) {
      if (line.isBlank() || line.startsWith("//")) {
        continue;
      }
      String[] words = line.split(" ");
      if (words[1].equals("!")) {
        reasons.put(words[0], line.substring(line.indexOf('!') + 2));
        continue;
      }
      for (int i = 1; i < words.length; i++) {
        String[] parts = words[i].split("[=:]");
        entries.put(
            words[0] + " " + parts[0], new Entry(parts[1], parts.length > 2 ? parts[2] : ""));
      }
    }
  }

  Optional<Entry> take(String command, String key) {
    return Optional.ofNullable(entries.remove(command + " " + key));
  }

  Optional<String> reasonAgainst(String command) {
    return Optional.ofNullable(reasons.get(command));
  }

  Set<String> unused() {
    return entries.keySet();
  }

  /** Makes an identifier of BART's label, up to its first alternative or remark. */
  static String camelCase(String label) {
    StringBuilder name = new StringBuilder();
    for (String word : label.split("[(/|:]")[0].replace("k-space", "kspace").split("[\\W_]+")) {
      String lower = word.toLowerCase(Locale.ROOT);
      name.append(name.isEmpty() ? lower : capitalised(lower));
    }
    return name.toString();
  }

  static String capitalised(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
