name: bike_hire
profile: warehouse
