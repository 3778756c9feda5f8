from hypothesis import HealthCheck, settings

# Seeded, so that a red run can be repeated; no deadline, since the first call compiles.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")
