# Raw data: what the data folder has is used, and what it lacks is fetched. These rules alone use the network.

DATA = Path(SETTINGS["data"])
SCREENING = f"{RESULTS}/screening.zip"
DOWNLOADS_CAPITALISATION = SETTINGS["market_cap"]["download"]
if DOWNLOADS_CAPITALISATION is None or SOURCE in ("published", "simulated"):
    DOWNLOADS_CAPITALISATION = SOURCE == "binance"


def fetching(script, *keys, **values):
    """As `step`, for a script that also gets the `download` section, which reruns nothing."""
    job = step(script, "data", *keys, download=SETTINGS["download"], **values)["job"]
    return step(script, "data", *keys, **values) | {"job": job}


def ready(name):
    """A file of the folder crypto2021, if the study's prices are all or part of that study's."""
    asked, held = SETTINGS["binance"], load_study({"study": "crypto2021"}, DATA).settings["binance"]
    same = SOURCE == "binance" and all(asked[key] == held[key] for key in ("quote", "interval"))
    part = held["start"] <= asked["start"] and asked["end"] <= held["end"]
    named = asked["symbols"] and {*map(str.upper, asked["symbols"])} <= {*held["symbols"]}
    return str(DATA / "crypto2021" / name) if same and part and named else None


if SOURCE == "published":

    rule download_published:
        localrule: True
        output:
            manifest=manifest("published"),
        log:
            logs("download_published"),
        params:
            **fetching("download_published", state=fingerprint(DATA / "published")),
        shell:
            RUN


if SOURCE == "binance":
    PANEL = ready("prices.csv.gz")

    rule download_prices:
        localrule: True
        output:
            prices=f"{RESULTS}/inputs/prices.parquet",
            manifest=manifest("prices"),
        log:
            logs("download_prices"),
        params:
            **fetching(
                "download_prices",
                "binance",
                panel=PANEL,
                state=fingerprint(PANEL, DATA / "binance" / SETTINGS["binance"]["interval"]),
            ),
        shell:
            RUN


if DOWNLOADS_CAPITALISATION:
    READY_TABLE = ready("capitalisation.csv")

    rule download_capitalisation:
        localrule: True
        input:
            screening=SCREENING,
        output:
            table=f"{RESULTS}/inputs/capitalisation.parquet",
            manifest=manifest("provided_capitalisation"),
        log:
            logs("download_capitalisation"),
        params:
            **fetching(
                "download_capitalisation",
                "market_cap.date",
                "market_cap.dates",
                "market_cap.aliases",
                ready=READY_TABLE,
                state=fingerprint(READY_TABLE, DATA / "coinmetrics"),
            ),
        shell:
            RUN
