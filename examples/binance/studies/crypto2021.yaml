extends: crypto2021
