# Dollars per million tokens, under the name given to --model. These figures are made up: use your provider's.
model-a: {input: 3, cached: 0.3, output: 15}
vendor/model-b: {input: 0.5, output: 2}   # without a price of their own, cached tokens cost as much as input
