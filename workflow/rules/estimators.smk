stage("estimators", left_out="It is not built yet.")
