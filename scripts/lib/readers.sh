# shellcheck shell=bash
# Installs the programs that judge DICOM and MRD outputs. Source it after setup.sh.

# shellcheck source=scripts/lib/debian.sh
source "$BARTJ_ROOT/scripts/lib/debian.sh"

# Leaves dicom3tools, dcm2niix and readers-env in BARTJ_CACHE.
use_image_readers() {
  exclusively dicom3tools unpack_debian_package dicom3tools
  exclusively dcm2niix unpack_debian_package dcm2niix
  exclusively readers-env conda_install "$BARTJ_CACHE/readers-env" "$BARTJ_ROOT/scripts/lib/readers.yml"
}
