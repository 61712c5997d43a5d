stage("svar", left_out="It is not built yet.")
