extends: crypto2022
