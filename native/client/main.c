/* The bartj program. A link to it named bart, or named for one of BART's commands, acts as that program. */
#include <stdlib.h>
#include <string.h>

#include "launch.h"
#include "workers.h"

static bool is(const char* word, const char* expected) { return word && strcmp(word, expected) == 0; }

/* Whoever logs, profiles or debugs the JVM wants to see this command, and the output in this folder. */
static bool watches_jvm(void) {
  const char** sign = (const char*[]){"-Xlog", "-verbose", "-agent", "-javaagent", "FlightRecording", "-XX:+Print", "@", nullptr};
  while (*sign && !strstr(getenv("BARTJ_JAVA_OPTIONS") ?: "", *sign))
    sign++;
  return *sign;
}

static bool wants_worker(void) {
  const char* choice = getenv("BARTJ_RESIDENT");
  if (choice && *choice && !is(choice, "on") && !is(choice, "off"))
    fail(1, "BARTJ_RESIDENT=%s: unknown value '%s'; the choices are on, off", choice, choice);
  return !is(choice, "off") && !watches_jvm();
}

int main(int count, char** words) {
  if (count < 1)
    return 2;
  words[0] = basename(words[0]);
  if (is(words[0], "bart") || strncmp(words[0], "bartj", strlen("bartj")) == 0)
    words++;
  launch_locate();
  if (is(words[0], "java"))
    launch_program(words + 1);
  if (is(words[0], "shell"))
    launch_shell(words + 1);
  if (is(words[0], "--write-startup-cache"))
    launch_training();
  if (is(words[0], "stop") && !words[1]) {
    workers_stop();
    return 0;
  }
  if (wants_worker())
    workers_run(words);
  launch_command(words);
}
