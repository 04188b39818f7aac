# Readers of DICOM and HDF5, which judge what bartj writes.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - h5py=3
  - pydicom=3
