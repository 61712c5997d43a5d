stage("audit", left_out="It is not built yet.")
