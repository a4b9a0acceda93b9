# micromamba create -p "$IDS_PEERS" -f test/bench/peers/environment.yml
channels: [conda-forge]
dependencies:
  [
    python,
    numpy,
    pandas,
    scikit-learn,
    lightgbm,
    imodels,
    matplotlib,
    deap,
    pymoo,
    scikit-fuzzy,
    networkx,
    r-base,
    r-e1071,
  ]
