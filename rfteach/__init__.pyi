from . import audit as audit
from . import datasets as datasets
from . import exercises as exercises
from . import explore as explore
from . import plots as plots
from . import steps as steps
from .models.forest import ForestClassifier as ForestClassifier
from .models.forest import ForestRegressor as ForestRegressor
from .models.jungle import JungleClassifier as JungleClassifier
from .models.tree import TreeClassifier as TreeClassifier
from .models.tree import TreeRegressor as TreeRegressor
from .source import show_source as show_source
from .steps.calibration import fit_platt as fit_platt
from .steps.impurity import entropy as entropy
from .steps.impurity import gini as gini
from .steps.impurity import gini_game as gini_game
from .steps.sampling import derive_seed as derive_seed
from .steps.sampling import features_per_split as features_per_split
from .steps.splits import candidate_splits as candidate_splits
from .steps.splits import gini_gain as gini_gain
from .training.model_file import load as load
from .training.options import TrainOptions as TrainOptions
from .training.procedure import train as train
from .training.reading import read_table as read_table
from .training.runs import RunQueue as RunQueue

__version__: str
