# The route without make, and the one for Windows:
#   conda env create -f environment.yml && conda activate rfteach
#   pip install --no-deps --no-build-isolation . && rfteach lab
name: rfteach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - beautifulsoup4
  - fonttools
  - ipywidgets=8.1
  - jinja2=3.1
  - joblib=1.6
  - jupyterlab=4
  - latex2mathml
  - lazy-loader=0.6
  - markdown-it-py
  - matplotlib-base=3.11
  - mdit-py-plugins
  - narwhals=2
  - nbclient
  - nbformat
  - numba=0.68
  - numpy=2.5
  - pandas=3
  - pillow
  - pygments=2
  - rich
  - scikit-learn=1.9
  - scipy=1
  - sphinx
  - typer
  # To install the package, and to check the notebooks
  - hatchling
  - pip
  - nbval=0.11
  - pytest
  - pip:
      - python-calamine>=0.12
      - sphinx-revealjs>=3.2,<4
      - ziamath>=0.12
