# The three networks that Cornell, Mitchell and Roughan published.
source: published
