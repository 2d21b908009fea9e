import pytest
from platform_support import SAMPLE


@pytest.fixture(scope="module")
def seeded(cluster, occonfig):
    """A real server that holds the sample Infrastructure."""
    cluster.seed(occonfig("convert", "-o", "json", SAMPLE).json())
    return cluster
