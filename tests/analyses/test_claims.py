import numpy as np
import pandas as pd

from lagnet.analyses.claims.analysis import Claim, run


def test_a_claim_is_judged_by_its_rule_and_against_the_null():
    claim = Claim("", "", shows=["aa"], holds="aa > 1 and bb < 1", strength="aa - bb")
    null = pd.DataFrame({"aa": np.arange(19.0), "bb": 0.0})
    studies = {"aa": 30, "bb": 0}, {"aa": 10, "bb": 0}, {"aa": 30, "bb": np.nan}
    verdicts = [run({"aa": 0.0, "bb": 0.0}, study, null, [claim])[0] for study in studies]
    assert [verdict.authors.holds for verdict in verdicts] == [False] * 3
    assert [verdict.study.holds for verdict in verdicts] == [True, True, None]
    np.testing.assert_allclose([verdict.p_value for verdict in verdicts], [0.05, 0.5, np.nan])
