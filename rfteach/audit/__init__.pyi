from .checks import Finding as Finding
from .checks import NotCheckable as NotCheckable
from .checks import behaviour as behaviour
from .checks import claim as claim
from .checks import judge as judge
from .report import Report as Report
from .runner import catalogue as catalogue
from .runner import run as run
