"""The search for a VAR's structure: its lags, the roles of its series and its zeros."""
