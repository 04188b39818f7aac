#include "imports.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The loader has already added the library's base to the addresses among these.
static Elf64_Xword dynamic_entry(const struct link_map* map, Elf64_Sxword tag) {
  for (const Elf64_Dyn* entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

// Where the loader put the function's address: among the lazily bound ones, or else among the others.
static void** slot_of(void* handle, const char* name) {
  static const Elf64_Sxword tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  struct link_map* map;
  if (dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) return NULL;
  const Elf64_Sym* symbols = (void*)dynamic_entry(map, DT_SYMTAB);
  const char* names = (void*)dynamic_entry(map, DT_STRTAB);
  for (int table = 0; table < 2; table++) {
    const Elf64_Rela* relocations = (void*)dynamic_entry(map, tables[table][0]);
    for (size_t i = 0; i < dynamic_entry(map, tables[table][1]) / sizeof *relocations; i++) {
      const Elf64_Sym* symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
      int type = ELF64_R_TYPE(relocations[i].r_info);
      if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) && symbol->st_shndx == SHN_UNDEF &&
          strcmp(names + symbol->st_name, name) == 0)
        return (void**)(map->l_addr + relocations[i].r_offset);
    }
  }
  return NULL;
}

static Elf64_Addr page_of(Elf64_Addr address) { return address & -(Elf64_Addr)getpagesize(); }

static int holds_read_only(struct dl_phdr_info* library, size_t size, void* slot) {
  (void)size;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const Elf64_Phdr* segment = &library->dlpi_phdr[i];
    Elf64_Addr start = library->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO && (Elf64_Addr)slot >= page_of(start) &&
        (Elf64_Addr)slot < page_of(start + segment->p_memsz))
      return 1;
  }
  return 0;
}

void* import_of(void* handle, const char* name) {
  void** slot = slot_of(handle, name);
  return slot ? *slot : NULL;
}

bool import_replace(void* handle, const char* name, void* function) {
  void** slot = slot_of(handle, name);
  if (!slot) return true;
  void* page = (void*)page_of((Elf64_Addr)slot);
  bool read_only = dl_iterate_phdr(holds_read_only, slot);
  if (read_only && mprotect(page, getpagesize(), PROT_READ | PROT_WRITE) != 0) return false;
  *slot = function;
  if (read_only) mprotect(page, getpagesize(), PROT_READ);
  return true;
}
