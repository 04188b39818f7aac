#include "protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union rights {
  struct cmsghdr header;
  char space[CMSG_SPACE((MOST_DESCRIPTORS + 1) * sizeof(int))];
};

bool send_all(int connection, const void* data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t count = TEMP_FAILURE_RETRY(send(connection, (const char*)data + done, bytes - done, MSG_NOSIGNAL));
    if (count <= 0)
      return false;
    done += (size_t)count;
  }
  return true;
}

bool receive_all(int connection, void* data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t count = TEMP_FAILURE_RETRY(recv(connection, (char*)data + done, bytes - done, 0));
    if (count <= 0)
      return false;
    done += (size_t)count;
  }
  return true;
}

bool send_request(int connection, const struct request* request, const int* descriptors, int count) {
  size_t bytes = (size_t)count * sizeof(int);
  union rights rights = {.header = {.cmsg_len = CMSG_LEN(bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
  if (count > 0)
    memcpy(CMSG_DATA(&rights.header), descriptors, bytes);
  struct msghdr message = {.msg_iov = &(struct iovec){(void*)request, sizeof *request},
                           .msg_iovlen = 1,
                           .msg_control = &rights,
                           .msg_controllen = count > 0 ? CMSG_SPACE(bytes) : 0};
  ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(connection, &message, MSG_NOSIGNAL));
  return sent > 0 && send_all(connection, (const char*)request + sent, sizeof *request - (size_t)sent);
}

int receive_request(int connection, struct request* request, int descriptors[MOST_DESCRIPTORS + 1]) {
  union rights rights;
  struct msghdr message = {.msg_iov = &(struct iovec){request, sizeof *request},
                           .msg_iovlen = 1,
                           .msg_control = &rights,
                           .msg_controllen = CMSG_LEN((MOST_DESCRIPTORS + 1) * sizeof(int))};
  ssize_t received = TEMP_FAILURE_RETRY(recvmsg(connection, &message, MSG_CMSG_CLOEXEC));
  struct cmsghdr* header = received > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  size_t bytes = header && header->cmsg_type == SCM_RIGHTS ? header->cmsg_len - CMSG_LEN(0) : 0;
  memcpy(descriptors, CMSG_DATA(&rights.header), bytes);
  bool stops = received >= (ssize_t)sizeof request->kind && request->kind == STOP;
  if (!stops && (received <= 0 || !receive_all(connection, (char*)request + received, sizeof *request - (size_t)received)))
    request->kind = 0;
  return (int)(bytes / sizeof(int));
}

int peer_of_this_user(int connection) {
  struct ucred peer;
  bool known = getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0;
  return known && peer.uid == geteuid() ? peer.pid : -1;
}
