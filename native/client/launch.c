#include "launch.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMMANDS "io.github.bartj.cli.command."

enum { OLDEST_JAVA = 25 };

/* The JVM writes its own notices to standard output unless told otherwise, and that may be a pipe. */
static char* JVM_FLAGS[] = {"-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable", "-Xlog:all=warning,aot*=off,cds*=off:stderr",
                            nullptr};

/* What the launcher jar's manifest grants, for programs that are started another way. */
static char* LIBRARY_FLAGS[] = {"--enable-native-access=ALL-UNNAMED", "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                                nullptr};

/*
 * Python reads this file too. Vector code is slow until C2 has compiled it, so C2 gets it early, on several
 * threads. It compiles each kernel once: not again for a running loop, nor inside its callers, and without unrolling. Until
 * then each vector is garbage, which a small young generation keeps in the processor's cache. The Vector API's own
 * profiles must count as mature by then, or a kernel keeps a virtual call, and allocates for as long as the worker lives.
 */
#define WARM_UP_OPTIONS "lib/warm-up.options"

/* An idle worker's heap shrinks at once. */
static char* WORKER_FLAGS[] = {"-XX:InitialHeapSize=32m", "-XX:-ShrinkHeapInSteps", nullptr};

static char* root;

static char** line;
static size_t line_length;

void fail(int status, const char* format, ...) {
  va_list arguments;
  va_start(arguments);
  fputs("bartj: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(status);
}

char* text(const char* format, ...) {
  char* result;
  va_list arguments;
  va_start(arguments);
  int length = vasprintf(&result, format, arguments);
  va_end(arguments);
  if (length < 0)
    fail(1, "out of memory");
  return result;
}

void launch_locate(void) {
  static char program[PATH_MAX];
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    fail(1, "cannot find its own folder, since /proc is not mounted");
  root = dirname(dirname(program));
  char* libraries = text("%s/env", root);
  if (access(libraries, F_OK) == 0)
    setenv("CONDA_PREFIX", libraries, true);
}

char* launch_jar(void) { return text("%s/lib/launcher.jar", root); }

char* launch_java_home(void) {
  char* chosen = getenv("BARTJ_JAVA_HOME");
  return chosen && *chosen ? chosen : text("%s/jvm", root);
}

static void add(char* word) {
  if (!(line = reallocarray(line, line_length + 2, sizeof *line)))
    fail(1, "out of memory");
  line[line_length++] = word;
  line[line_length] = nullptr;
}

static void add_all(const char* prefix, char** words) {
  while (*words)
    add(text("%s%s", prefix, *words++));
}

static void add_users_options(const char* prefix) {
  char* options = text("%s", getenv("BARTJ_JAVA_OPTIONS") ?: "");
  for (char* option; (option = strsep(&options, " \t\n"));)
    if (*option)
      add(text("%s%s", prefix, option));
}

[[noreturn]] static void refuse_java(const char* problem) {
  fail(1, "Java %d or later is needed, but %s. Set BARTJ_JAVA_HOME to a newer one.", OLDEST_JAVA, problem);
}

/* Begins the command line with one of Java's programs. */
static void begin(const char* program) {
  char* home = launch_java_home();
  FILE* release = fopen(text("%s/release", home), "re");
  if (!release || access(text("%s/bin/java", home), X_OK) != 0)
    refuse_java(text("there is no Java in %s", home));
  for (char fact[256], version[64]; fgets(fact, sizeof fact, release);)
    if (sscanf(fact, "JAVA_VERSION=\"%63[^\"]", version) == 1 && atoi(version) < OLDEST_JAVA)
      refuse_java(text("%s is Java %s", home, version));
  fclose(release);
  add(text("%s/bin/%s", home, program));
}

[[noreturn]] static void run(char** words) {
  add_all("", words);
  /* The JVM decodes arguments and file names by the locale, and loses accents under a plain C one. */
  setenv("LC_ALL", "C.UTF-8", true);
  execv(line[0], line);
  fail(1, "cannot run %s: %s", line[0], strerror(errno));
}

[[noreturn]] static void run_jar(char** flags, char** words) {
  begin("java");
  add_all("", JVM_FLAGS);
  add(text("-XX:VMOptionsFile=%s/" WARM_UP_OPTIONS, root));
  add_all("", flags);
  add(text("-XX:AOTCache=%s/startup.aot", root));
  add_users_options("");
  add("-jar");
  add(launch_jar());
  run(words);
}

void launch_command(char** words) { run_jar((char*[]){nullptr}, words); }

void launch_worker(struct worker_name name) {
  run_jar(WORKER_FLAGS, (char*[]){"--resident-worker", text("%" PRIx64, name.identity), text("%" PRIx64, name.serial), nullptr});
}

void launch_program(char** words) {
  if (!*words) {
    fputs("Usage: bartj java FILE.java [ARGUMENTS...]\n", stderr);
    exit(2);
  }
  if (strcmp(strrchr(*words, '.') ?: "", ".java") == 0 && access(*words, F_OK) != 0)
    fail(1, "%s: no such file", *words);
  begin("java");
  add_all("", JVM_FLAGS);
  add_all("", LIBRARY_FLAGS);
  add_users_options("");
  add("-cp");
  add(text("%s/lib/*", root));
  run(words);
}

void launch_shell(char** words) {
  begin("jshell");
  add_all("-R", LIBRARY_FLAGS);
  add_users_options("-R");
  add_all("", (char*[]){"--class-path", text("%s/lib/*", root), "--startup", "DEFAULT", "--startup", text("%s/imports.jsh", root),
                        nullptr});
  run(words);
}

/*
 * Records the classes that a run loads, ready linked. It avoids -jar, and with it the vector module, whose classes the
 * cache cannot hold. Method profiles are left out: replaying them slows every start, and they do not reach the kernels.
 */
void launch_training(void) {
  begin("java");
  add_all("", JVM_FLAGS);
  run((char*[]){text("-XX:AOTCacheOutput=%s/startup.aot", root), "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining", "-cp",
                launch_jar(), COMMANDS "StartupTraining", nullptr});
}
