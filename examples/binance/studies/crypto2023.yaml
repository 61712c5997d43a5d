extends: crypto2023
