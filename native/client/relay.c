#include "relay.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "launch.h"
#include "resident/protocol.h"

static int worker_connection;
static int32_t worker_group;
static volatile sig_atomic_t caught;

/* Any death of the client stops the command. For these signals the client also waits until it has stopped. */
static void hang_up(int number) {
  caught = number;
  shutdown(worker_connection, SHUT_WR);
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void catch(int number, void (*handler)(int), int flags) {
  struct sigaction former;
  if (sigaction(number, nullptr, &former) == 0 && former.sa_handler != SIG_IGN)
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, nullptr);
}

static void suspend(int number) {
  kill(-worker_group, SIGSTOP);
  raise(number);
  catch(number, suspend, SA_RESETHAND | SA_NODEFER);
  kill(-worker_group, SIGCONT);
}

void relay_until_done(int connection) {
  if (!receive_all(connection, &worker_group, sizeof worker_group))
    return;
  worker_connection = connection;
  for (const int* number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
    catch(*number, hang_up, SA_RESETHAND);
  if (worker_group > 1)
    catch(SIGTSTP, suspend, SA_RESETHAND | SA_NODEFER);
  int32_t status;
  bool finished = receive_all(connection, &status, sizeof status);
  if (caught)
    raise(caught);
  if (!finished)
    fail(1, "the worker process ended in the middle of the command; it may have been killed for want of memory");
  exit(status);
}
