// BART's tables of phantoms and coils, for the engine's `phantom`.
#include <complex.h>
#include <string.h>

#include "bartj.h"
#include "simu/sens.h"
#include "simu/shepplogan.h"

#define COUNT(table) ((int)(sizeof(table) / sizeof((table)[0])))

struct writer {
  double* numbers;
  int room, count;
};

static void put(struct writer* out, int count, const double* numbers) {
  for (int i = 0; i < count; i++, out->count++)
    if (out->count < out->room) out->numbers[out->count] = numbers[i];
}

static void put_ellipse(struct writer* out, const struct ellipsis_s* e, double background) {
  put(out, 9,
      (double[]){creal(e->intensity), e->axis[0], e->axis[1], 1, e->center[0], e->center[1], 0, e->angle, background});
}

static void put_ellipses(struct writer* out, const struct ellipsis_s* table, int count) {
  for (int i = 0; i < count; i++) put_ellipse(out, &table[i], 1);
}

static void put_tubes(struct writer* out, const struct ellipsis_bs* table, int count) {
  for (int i = 0; i < count; i++) put_ellipse(out, &table[i].geo, table[i].background);
}

static void put_ellipsoids(struct writer* out, const struct ellipsis3d_s* table, int count) {
  for (const struct ellipsis3d_s* e = table; e < table + count; e++) {
    put(out, 1, (double[]){creal(e->intensity)});
    put(out, 3, e->axis);
    put(out, 3, e->center);
    put(out, 2, (double[]){e->angle, 1});
  }
}

static void put_coils(struct writer* out, const void* table, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(float); i++) put(out, 1, (double[]){((const float*)table)[i]});
}

int32_t bartj_phantom_table(const char* name, double* numbers, int32_t room) {
  struct writer out = {numbers, room, 0};
  if (!strcmp(name, "HEAD")) put_ellipses(&out, shepplogan_mod, COUNT(shepplogan_mod));
  if (!strcmp(name, "DISC")) put_ellipses(&out, phantom_disc, COUNT(phantom_disc));
  if (!strcmp(name, "TUBES")) put_tubes(&out, phantom_tubes, COUNT(phantom_tubes));
  if (!strcmp(name, "NIST")) put_tubes(&out, nist_phantom_t2, COUNT(nist_phantom_t2));
  if (!strcmp(name, "SONAR")) put_tubes(&out, phantom_sonar, COUNT(phantom_sonar));
  if (!strcmp(name, "SOLID_HEAD")) put_ellipsoids(&out, shepplogan3d, COUNT(shepplogan3d));
  if (!strcmp(name, "BALL")) put_ellipsoids(&out, phantom_disc3d, COUNT(phantom_disc3d));
  if (!strcmp(name, "FLAT_COILS")) put_coils(&out, sens_coeff, sizeof(sens_coeff));
  if (!strcmp(name, "SOLID_COILS")) put_coils(&out, sens64_coeff, sizeof(sens64_coeff));
  return out.count;
}
