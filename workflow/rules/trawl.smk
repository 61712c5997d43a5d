stage("trawl", left_out="It is not built yet.")
