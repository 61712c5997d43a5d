"""From raw prices to screened returns and capitalisations, with an account of their quality."""
