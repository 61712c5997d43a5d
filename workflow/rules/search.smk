stage("search", left_out="It is not built yet.")
