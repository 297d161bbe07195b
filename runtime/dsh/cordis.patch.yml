# A user's patch replaces a row's whole `config`, so the defaults are in the code.
- insert:
    - id: stockade
      name: dsh-stockade
