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


def covers(held, asked):
    """Whether one study's `binance` section asks for all or part of another's prices."""
    same = all(asked[key] == held[key] for key in ("quote", "interval"))
    part = held["start"] <= asked["start"] and asked["end"] <= held["end"]
    named = asked["symbols"] and {*map(str.upper, asked["symbols"])} <= {*held["symbols"]}
    return same and part and named


def ready_folder():
    """The folder, within the data folder, of the shipped study that covers this one's prices."""
    for file in sorted(HOME.glob("config/*.yaml")) if SOURCE == "binance" else []:
        held = load_study({"study": file.stem}, DATA).settings
        if held["source"] == "binance" and covers(held["binance"], SETTINGS["binance"]):
            return DATA / file.stem
    return None


READY = ready_folder()


def ready(*names):
    """The first of some files that the ready folder has, or else where the first one would be."""
    paths = [READY / name for name in names] if READY else []
    return str(next(filter(Path.exists, paths), paths[0])) if paths else None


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
    PANEL = ready("prices.csv.gz", "prices.parquet")
    VOLUMES = ready("volumes.csv.gz", "volumes.parquet")

    rule download_prices:
        localrule: True
        output:
            prices=f"{RESULTS}/inputs/prices.parquet",
            evidence=f"{RESULTS}/inputs/opens_and_volumes.zip",
            manifest=manifest("prices"),
        log:
            logs("download_prices"),
        params:
            **fetching(
                "download_prices",
                "binance",
                panel=PANEL,
                volumes=VOLUMES,
                state=fingerprint(
                    PANEL, VOLUMES, DATA / "binance" / SETTINGS["binance"]["interval"]
                ),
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
