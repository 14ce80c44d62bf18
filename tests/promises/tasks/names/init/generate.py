def generate(rng):
    return ["name"], [(["Ann"], ["Ann"]), (["Ann"], ["Ann"]), (["Bo"], ["Bo"])]
