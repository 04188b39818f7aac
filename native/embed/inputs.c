#include "inputs.h"

#include <string.h>

#include "checks.h"
#include "frames.h"
#include "staging.h"
/* BART defines its own. */
#undef unreachable
#include "misc/opts.h"
#include "misc/stream.h"
#include "num/vptr.h"

enum { MAX_ROLES = 16 };

/* In a parallel loop each thread runs the whole command. The tables live on the stack of the command's main(). */
static thread_local struct {
  long serial;
  const char* command;
  const struct arg_s* arguments;
  int argument_count;
  const struct opt_s* options;
  int option_count;
  struct input loaded[MAX_ROLES];
  char option_roles[MAX_ROLES][3];
  int loaded_count;
} self;

bool inputs_command_is(const char* name) {
  struct run* command = frame_command();
  return command && self.serial == command->serial && strcmp(self.command, name) == 0;
}

const struct input* inputs_find(const char* role) {
  for (int i = 0; i < self.loaded_count; i++)
    if (strcmp(self.loaded[i].role, role) == 0)
      return &self.loaded[i];
  return nullptr;
}

bool inputs_option_given(char letter) {
  for (const struct opt_s* option = self.options; option < self.options + self.option_count; option++) {
    if (option->c != letter)
      continue;
    if (option->type == OPT_SET || option->type == OPT_CLEAR)
      return *(bool*)option->ptr == (option->type == OPT_SET);
    return option->type == OPT_INFILE && *(char**)option->ptr;
  }
  return false;
}

bool inputs_option_selected(const char* name) {
  for (const struct opt_s* option = self.options; option < self.options + self.option_count; option++) {
    const struct opt_select_s* choice = option->ptr;
    if (option->type == OPT_SELECT && option->s && strcmp(option->s, name) == 0)
      return memcmp(choice->ptr, choice->value, choice->size) == 0;
  }
  return false;
}

static int count_of(const struct arg_s* argument) { return argument->arg_type == ARG_TUPLE ? *argument->count : 1; }

static const void* value_of(const struct arg_s* argument, const struct arg_single_s* part, int index) {
  return argument->arg_type == ARG_TUPLE ? *(char**)part->ptr + (size_t)index * part->size : part->ptr;
}

static const struct arg_single_s* find_argument(const char* name, const struct arg_s** owner) {
  for (*owner = self.arguments; *owner < self.arguments + self.argument_count; ++*owner)
    for (int i = 0; i < (*owner)->nargs; i++)
      if (strcmp((*owner)->arg[i].argname, name) == 0)
        return &(*owner)->arg[i];
  return nullptr;
}

int inputs_count(const char* name) {
  const struct arg_s* argument;
  return find_argument(name, &argument) ? count_of(argument) : 0;
}

long inputs_number(const char* name, int index) {
  const struct arg_s* argument;
  const struct arg_single_s* part = find_argument(name, &argument);
  const void* value = value_of(argument, part, index);
  return part->size == sizeof(long) ? *(const long*)value : *(const int*)value;
}

/* BART copies each file name as it parses, so the address tells apart two arguments that name the same file. */
static bool identify(struct input* input) {
  for (const struct arg_s* argument = self.arguments; argument < self.arguments + self.argument_count; argument++) {
    for (int i = 0; argument->arg->opt_type == OPT_INFILE && i < count_of(argument); i++) {
      if (*(char* const*)value_of(argument, argument->arg, i) == input->file) {
        input->description = input->role = argument->arg->argname;
        return true;
      }
    }
  }
  for (const struct opt_s* option = self.options; option < self.options + self.option_count; option++) {
    if (option->type == OPT_INFILE && *(char**)option->ptr == input->file) {
      input->role = memcpy(self.option_roles[self.loaded_count], (char[]){'-', option->c, '\0'}, 3);
      input->description = option->c ? input->role : option->s;
      return true;
    }
  }
  return false;
}

static complex float* note(const char* file, int rank, const long dims[rank], complex float* data, bool complete) {
  if (self.serial != frame_command()->serial || self.loaded_count == MAX_ROLES)
    return data;
  struct input input = {.file = file, .data = complete && !is_vptr(data) ? data : nullptr};
  for (int i = 0; i < BARTJ_DIMS; i++)
    input.dims[i] = i < rank ? dims[i] : 1;
  if (identify(&input)) {
    if (!inputs_find(input.role))
      self.loaded[self.loaded_count++] = input;
    check_input(self.command, &input);
  }
  return data;
}

/* Some commands mark a file as optional and then use it anyway. */
static const char* required(const char* file, const char* kind) {
  if (!file)
    frame_fail(BARTJ_ABORTED, 1, "With these options the command needs an %s that was left out.", kind);
  return file;
}

typeof(cmdline) __real_cmdline;
complex float* __real_create_cfl(const char* file, int rank, const long* dims);
complex float* __real_load_cfl(const char* file, int rank, long* dims);
complex float* __real_load_async_cfl(const char* file, int rank, long* dims);
complex float* __real_load_cfl_sameplace(const char* file, int rank, long* dims, const void* place);

void __wrap_cmdline(int* argc, char** argv, int argument_count, const struct arg_s* arguments, const char* help,
                    int option_count, const struct opt_s* options) {
  __real_cmdline(argc, argv, argument_count, arguments, help, option_count, options);
  self.serial = frame_command()->serial;
  self.command = argv[0];
  self.arguments = arguments;
  self.argument_count = argument_count;
  self.options = options;
  self.option_count = option_count;
  self.loaded_count = 0;
  check_arguments(self.command);
}

complex float* __wrap_create_cfl(const char* file, int rank, const long* dims) {
  required(file, "output");
  if (inputs_command_is("fmac") && inputs_option_given('A'))
    staging_update_in_place(file);
  return __real_create_cfl(file, rank, dims);
}

complex float* __wrap_load_cfl(const char* file, int rank, long* dims) {
  return note(file, rank, dims, __real_load_cfl(required(file, "input"), rank, dims), true);
}

complex float* __wrap_load_async_cfl(const char* file, int rank, long* dims) {
  complex float* data = __real_load_async_cfl(required(file, "input"), rank, dims);
  return note(file, rank, dims, data, !stream_lookup(data));
}

complex float* __wrap_load_cfl_sameplace(const char* file, int rank, long* dims, const void* place) {
  return note(file, rank, dims, __real_load_cfl_sameplace(required(file, "input"), rank, dims, place), true);
}
