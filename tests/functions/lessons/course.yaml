format: 1
title: Functions
