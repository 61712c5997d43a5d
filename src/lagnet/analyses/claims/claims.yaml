# The claims of Cornell, Mitchell and Roughan, in our words, over the numbers of the statistics stage.
#   printed: what their paper gives     shows: the numbers to tabulate     holds: the rule
#   strength: what is tested against the null, where a larger value favours the claim
- claim: Capitalisation is extremely concentrated (Gini and top fifth's share both above 0.8)
  printed: 0.96, 0.96
  shows: [size_gini, size_top_share]
  holds: size_gini > 0.8 and size_top_share > 0.8
- claim: Coins lead one another (mean VAR degree; cross-coin edges outnumber the nominal false ones)
  printed: "9.79"
  shows: [var_mean_degree]
  holds: var_cross_rate > nominal_rate
  strength: var_cross_edges
- claim: Out-degree is right-skewed (median; the mean is over 1.2 times it)
  printed: "6"
  shows: [var_out_median]
  holds: var_mean_degree > 1.2 * var_out_median
  strength: var_mean_degree - var_out_median
- claim: In-degree is narrowly spread (SD and maximum; the SD is below out-degree's)
  printed: 3.68, 22
  shows: [var_in_sd, var_in_max]
  holds: var_in_sd < var_out_sd
  strength: var_out_sd - var_in_sd
- claim: Out-degree is no power law (p against a cut-off is below 0.05)
  printed: by eye
  shows: [var_power_law_p]
  holds: var_power_law_p < 0.05
- claim: Influence is concentrated (out-degree's Gini is above in-degree's)
  printed: 0.48, 0.21
  shows: [var_out_gini, var_in_gini]
  holds: var_out_gini > var_in_gini
  strength: var_out_gini
- claim: The top fifth holds most out-links (with and without self-loops; both above half)
  printed: "0.56"
  shows: [var_top_share, var_cross_top_share]
  holds: var_top_share > 0.5 and var_cross_top_share > 0.5
  strength: var_top_share
- claim: Out-degree rises with capitalisation (ρ > 0, p < 0.05)
  printed: "0.193"
  shows: [var_size_out_rho]
  holds: var_size_out_rho > 0 and var_size_out_p < 0.05
  strength: var_size_out_rho
- claim: So does clustering
  printed: significant
  shows: [var_size_clustering_rho]
  holds: var_size_clustering_rho > 0 and var_size_clustering_p < 0.05
  strength: var_size_clustering_rho
- claim: So does centrality
  printed: significant
  shows: [var_size_centrality_rho]
  holds: var_size_centrality_rho > 0 and var_size_centrality_p < 0.05
  strength: var_size_centrality_rho
- claim: In-degree is unrelated to capitalisation (ρ; p ≥ 0.05)
  printed: not significant
  shows: [var_size_in_rho]
  holds: var_size_in_p >= 0.05
- claim: In-degree rises with out-degree (ρ > 0, p < 0.05)
  printed: "0.343"
  shows: [var_in_out_rho]
  holds: var_in_out_rho > 0 and var_in_out_p < 0.05
  strength: var_in_out_rho
- claim: Correlation has more edges than VAR, and transfer entropy (TE) more still (mean degrees)
  printed: more
  shows: [correlation_mean_degree, transfer_entropy_mean_degree]
  holds: var_edges < correlation_edges < transfer_entropy_edges
  strength: transfer_entropy_edges - var_edges
- claim: Their in-degree is more concentrated than the VAR's (Gini)
  printed: 0.56, 0.38
  shows: [correlation_in_gini, transfer_entropy_in_gini]
  holds: correlation_in_gini > var_in_gini < transfer_entropy_in_gini
  strength: correlation_in_gini + transfer_entropy_in_gini - 2 * var_in_gini
- claim: Their out-degree is less concentrated (Gini)
  printed: 0.34, 0.26
  shows: [correlation_out_gini, transfer_entropy_out_gini]
  holds: correlation_out_gini < var_out_gini > transfer_entropy_out_gini
  strength: 2 * var_out_gini - correlation_out_gini - transfer_entropy_out_gini
- claim: Their in-degree falls with capitalisation (ρ < 0, p < 0.05 in both)
  printed: negative
  shows: [correlation_size_in_rho, transfer_entropy_size_in_rho]
  holds: >-
    correlation_size_in_rho < 0 and correlation_size_in_p < 0.05 and
    transfer_entropy_size_in_rho < 0 and transfer_entropy_size_in_p < 0.05
  strength: -correlation_size_in_rho - transfer_entropy_size_in_rho
- claim: TE's clustering is unrelated to capitalisation (ρ; p ≥ 0.05)
  printed: not significant
  shows: [transfer_entropy_size_clustering_rho]
  holds: transfer_entropy_size_clustering_p >= 0.05
- claim: Their extra edges come through surrogates (false-positive rates above both medians exceed the rest)
  printed: higher
  shows: [correlation_corner_rate, transfer_entropy_corner_rate]
  holds: >-
    correlation_corner_rate > correlation_elsewhere_rate and
    transfer_entropy_corner_rate > transfer_entropy_elsewhere_rate
- claim: TE has the higher recall of VAR edges (correlation, TE)
  printed: higher
  shows: [correlation_recall, transfer_entropy_recall]
  holds: transfer_entropy_recall > correlation_recall
  strength: transfer_entropy_recall - correlation_recall
- claim: Correlation has the higher F1 (correlation, TE)
  printed: higher
  shows: [correlation_f1, transfer_entropy_f1]
  holds: correlation_f1 > transfer_entropy_f1
  strength: correlation_f1 - transfer_entropy_f1
- claim: Removing the top 13% by out-degree removes most of the VAR's KL divergence (before, after)
  printed: mostly gone
  shows: [var_kl, var_kl_by_degree]
  holds: var_kl_left_share < 0.5
  strength: var_kl - var_kl_by_degree
- claim: It ends the link with capitalisation (last significant removal, by convention; within a fifth of the coins)
  printed: about 30
  shows: [earliest_last, latest_last]
  holds: latest_last <= coins / 5
- claim: Removal by capitalisation is slower (KL after as many removals)
  printed: slower
  shows: [var_kl_by_size]
  holds: var_kl_by_size > var_kl_by_degree
  strength: var_kl_by_size - var_kl_by_degree
- claim: The other networks decay more slowly than the VAR (share of KL left)
  printed: slower
  shows: [correlation_kl_left_share, transfer_entropy_kl_left_share]
  holds: correlation_kl_left_share > var_kl_left_share < transfer_entropy_kl_left_share
  strength: correlation_kl_left_share + transfer_entropy_kl_left_share - 2 * var_kl_left_share
