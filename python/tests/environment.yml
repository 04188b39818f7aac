# A user's Python, into which the wheel is installed.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - numpy=2
  - jpype1=1.7
  - pytorch-cpu=2
  - pytest
  - ruff=0.16
  - mypy=1.20
