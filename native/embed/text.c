#include "text.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "misc/debug.h"

enum { PIECE_BYTES = 4000 };

/* A job's text is a ring of pieces. The job points at the newest, and that one at the oldest. */
struct piece {
  struct piece* next;
  int channel;
  size_t taken;
  size_t length;
  char text[PIECE_BYTES];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static struct piece* piece_with_room(struct bartj_job* job, int channel) {
  struct piece* newest = job->text;
  if (newest && newest->channel == channel && newest->length < PIECE_BYTES)
    return newest;
  struct piece* piece = malloc(sizeof *piece);
  if (!piece)
    return nullptr;
  piece->channel = channel;
  piece->taken = piece->length = 0;
  piece->next = newest ? newest->next : piece;
  if (newest)
    newest->next = piece;
  return job->text = piece;
}

static void append(struct bartj_job* job, int channel, const char* text, size_t length) {
  pthread_mutex_lock(&mutex);
  for (struct piece* piece; length > 0 && (piece = piece_with_room(job, channel));) {
    size_t count = smaller(length, PIECE_BYTES - piece->length);
    memcpy(piece->text + piece->length, text, count);
    piece->length += count;
    text += count;
    length -= count;
  }
  pthread_mutex_unlock(&mutex);
}

int32_t bartj_job_take_text(struct bartj_job* job, char* buffer, int32_t capacity, int32_t* channel) {
  pthread_mutex_lock(&mutex);
  struct piece* newest = job->text;
  size_t count = 0;
  if (newest) {
    struct piece* oldest = newest->next;
    *channel = oldest->channel;
    count = smaller((size_t)capacity, oldest->length - oldest->taken);
    memcpy(buffer, oldest->text + oldest->taken, count);
    if ((oldest->taken += count) == oldest->length) {
      newest->next = oldest->next;
      job->text = oldest == newest ? nullptr : newest;
      free(oldest);
    }
  }
  pthread_mutex_unlock(&mutex);
  return (int32_t)count;
}

/* The channel that stands in for a stream, or -1 if the stream itself is to be written. */
static int channel_of(FILE* stream) {
  struct frame* frame = frame_current();
  if ((stream != stdout && stream != stderr) || (frame && frame->run->is_command && !frame->run->job))
    return -1;
  return stream == stdout ? BARTJ_STDOUT : BARTJ_STDERR;
}

static void emit(int channel, const char* text, size_t length) {
  struct frame* frame = frame_current();
  if (!frame)
    return;
  struct run* run = frame->run;
  if (run->job) {
    append(run->job, channel, text, length);
  } else if (channel == DP_ERROR) {
    pthread_mutex_lock(&mutex);
    strncat(run->message, text, smaller(length, sizeof run->message - 1 - strlen(run->message)));
    pthread_mutex_unlock(&mutex);
  }
}

static int emit_formatted(int channel, const char* format, va_list arguments) {
  char line[512];
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(line, sizeof line, format, arguments);
  char* text = line;
  if (length >= (int)sizeof line)
    length = vasprintf(&text, format, again);
  va_end(again);
  if (length < 0)
    return length;
  emit(channel, text, (size_t)length);
  if (text != line)
    free(text);
  return length;
}

int contained_vfprintf(FILE* stream, const char* format, va_list arguments) {
  int channel = channel_of(stream);
  return channel < 0 ? vfprintf(stream, format, arguments) : emit_formatted(channel, format, arguments);
}

int contained_fprintf(FILE* stream, const char* format, ...) {
  va_list arguments;
  va_start(arguments);
  int length = contained_vfprintf(stream, format, arguments);
  va_end(arguments);
  return length;
}

int contained_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments);
  int length = contained_vfprintf(stdout, format, arguments);
  va_end(arguments);
  return length;
}

size_t contained_fwrite(const void* data, size_t size, size_t count, FILE* stream) {
  int channel = channel_of(stream);
  if (channel < 0)
    return fwrite(data, size, count, stream);
  emit(channel, data, size * count);
  return count;
}

int contained_fputs(const char* text, FILE* stream) { return contained_fprintf(stream, "%s", text); }
int contained_fputc(int character, FILE* stream) { return contained_fprintf(stream, "%c", character) < 0 ? EOF : character; }
int contained_puts(const char* text) { return contained_fprintf(stdout, "%s\n", text); }
int contained_putchar(int character) { return contained_fputc(character, stdout); }
void contained_perror(const char* prefix) { contained_fprintf(stderr, "%s: %s\n", prefix, strerror(errno)); }

void contained_backtrace_symbols_fd(void* const*, int, int) {}

void __real_debug_vprintf(int level, const char* format, va_list arguments);
void __real_debug_printf(int level, const char* format, ...);

void __wrap_debug_vprintf(int level, const char* format, va_list arguments) {
  /* BART reads BART_DEBUG_LEVEL at its first message. */
  if (debug_level == -1)
    __real_debug_printf(DP_ALL + 2, "");
  if (level == DP_DEBUG1)
    check_progress(format);
  if (level > debug_level)
    return;
  /* twixread would print the patient's name before the protocol's. */
  if (starts_with(format, "Patient: ")) {
    (void)va_arg(arguments, const char*);
    format = strchr(format, '\n') + 1;
  }
  if (channel_of(stderr) < 0)
    __real_debug_vprintf(level, format, arguments);
  else
    emit_formatted(level, format, arguments);
}

void __wrap_debug_printf(int level, const char* format, ...) {
  /* Every array operation makes several such calls. */
  if (level > DP_DEBUG1 && level > debug_level && debug_level != -1)
    return;
  va_list arguments;
  va_start(arguments);
  __wrap_debug_vprintf(level, format, arguments);
  va_end(arguments);
}

void text_end(struct run* command) {
  size_t length = strlen(command->message);
  if (!command->job) {
    fflush(stdout);
    if (length > 0)
      fprintf(stderr, "ERROR: %s\n", command->message);
  } else if (length > 0) {
    append(command->job, DP_ERROR, command->message, length);
    append(command->job, DP_ERROR, "\n", 1);
  }
}
