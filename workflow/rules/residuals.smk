stage("residuals", left_out="It is not built yet.")
