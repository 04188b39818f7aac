package io.github.bartj.internal.files;

import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.DataType;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Where the fields of a compound HDF5 type lie. Writers differ in how they pad them. */
public final class Hdf5Record {
  private final InputFile input;
  private final int recordBytes;
  private final Map<String, Integer> offsets = new HashMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();

  public Hdf5Record(InputFile input, DataType type) {
    this.input = input;
    recordBytes = type.getSize();
    add(type, "", 0);
  }

  public boolean has(String field) {
    return offsets.containsKey(field);
  }

  /** The offset of a field, such as {@code head.idx.slice}, which must have this many bytes. */
  public int offset(String field, int bytes) throws IOException {
    Integer offset = offsets.get(field);
    if (offset == null
        || sizes.getOrDefault(field, 0) != bytes
        || offset < 0
        || offset > recordBytes - bytes) {
      throw input.failure("its records have no field " + field + " of " + bytes + " bytes");
    }
    return offset;
  }

  private void add(DataType type, String prefix, int start) {
    if (type instanceof CompoundDataType compound) {
      for (CompoundDataType.CompoundDataMember member : compound.getMembers()) {
        String name = prefix + member.getName();
        offsets.put(name, start + member.getOffset());
        sizes.put(name, member.getDataType().getSize());
        add(member.getDataType(), name + ".", start + member.getOffset());
      }
    }
  }
}
